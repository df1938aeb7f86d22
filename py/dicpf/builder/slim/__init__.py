"""The build's steps that run inside Pyodide under Node, where the browser's own Python is."""
