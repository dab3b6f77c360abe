"""What makes a long log quick to ask. It lives in the cache, and the log is always the truth.

A log is cut into blocks, each known by its checksum. A question is answered block by block, and
each answer is kept, so that only what was appended, edited or corrected is ever read again.
"""
