"""A class's folders and zips are read here, to find each student's bot."""
