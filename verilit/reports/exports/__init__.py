"""Reports as files for other people: HTML, Markdown and CSV."""
