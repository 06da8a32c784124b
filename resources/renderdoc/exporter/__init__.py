"""Turns an event of a capture into a scene. It keeps to Python 3.6, which qrenderdoc has on Windows."""
