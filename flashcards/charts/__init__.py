"""Progress as pictures made of text, which the app and the command line each colour."""
