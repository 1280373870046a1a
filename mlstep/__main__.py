from mlstep.cli.main import run

run()
