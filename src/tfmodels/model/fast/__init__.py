"""Straight-line readers and writers, made for each type when it is first used.

They take only the plainest input, and keep no paths and no log. At anything else they give up, and
the general reader or writer starts over and has the last word. So they decide speed, never meaning.
"""
