"""The table in a browser, and in notebooks. Only `app` and `guard` need the web extra."""
