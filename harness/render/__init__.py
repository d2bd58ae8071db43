"""Writing tables, figures and HTML pages in each output format, whatever results they hold."""
