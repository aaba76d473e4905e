"""The commands that are installed, found as a user would find them."""

import click

from cpsolve.cli.main import main


def commands(command=main, path=()):
    """Each command and group, with the words that lead to it."""
    yield path, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*path, name))
