"""Does the cited paper say that?"""
