"""The parts of `verilit.workspace.Workspace`, one module an area. Programs import the workspace, not these."""
