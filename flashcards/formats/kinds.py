"""Which files may hold cards. Every launch imports this, so it imports nothing."""

MARKDOWN_ENDINGS = (".md", ".markdown")
TEXT_ENDINGS = (".txt",)
YAML_ENDINGS = (".yaml", ".yml")
DECK_ENDINGS: tuple[str, ...] = MARKDOWN_ENDINGS + TEXT_ENDINGS + YAML_ENDINGS

MAX_FILE_BYTES = 256 * 1024 * 1024
