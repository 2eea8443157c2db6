"""One module per page: a `layout` and, where it has controls, a `register`."""
