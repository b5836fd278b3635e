"""Times every page, API read, export and command on a school and on a district."""
