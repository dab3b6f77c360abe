"""Fort Boyard: a team wins keys in ten challenges, then guesses the code word."""
