"""Reports. Each is built as data, laid out once as a document, and then rendered in any format."""
