"""Installs one package from conda-forge, on a machine that has no conda: conda_forge.py PACKAGE FOLDER."""

import asyncio
import sys

import rattler


async def install(package: str, folder: str) -> None:
    records = await rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=folder, show_progress=False)


asyncio.run(install(sys.argv[1], sys.argv[2]))
