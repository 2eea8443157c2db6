"""One module per vendor's export. None passes on a header's free text, which may hold a name or a birth date."""
