"""Each command here reads its options, calls the library and hands the result to a screen."""
