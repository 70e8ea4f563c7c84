"""A fixed camera over a tray: one answer for each leaf that is laid down.

frame -> Scene (how it differs from the Tray) -> Survey (leaves, visitors, marks) -> Watcher
(is this a new leaf, lying still?) -> the leaf alone -> Answerer -> Bulletin -> screen and pages
"""
