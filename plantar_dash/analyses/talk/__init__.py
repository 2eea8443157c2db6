"""A talk: the story of the profiles, with any other analysis or case that the presenter adds."""
