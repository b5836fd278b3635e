"""The pages and the live socket. They only translate to and from the operations below them."""
