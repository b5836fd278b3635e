"""The REST API. Like the pages, it only translates to and from the operations below it."""
