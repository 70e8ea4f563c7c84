"""The shipped floras, installed as `leafkey.models`."""
