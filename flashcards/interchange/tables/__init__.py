"""CSV, TSV and the text exports of Anki and Quizlet."""
