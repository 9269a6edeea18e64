"""Beliefs that read the partners' moves. The exact samplers are in `engine`."""
