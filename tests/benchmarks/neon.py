"""The instructions that each loop of csrc/vision/ takes as a Cortex-A53, with NEON and without."""

import tempfile

from tests.csrc import costs, toolchain

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        counts = costs.instructions_a_value(toolchain.build("vision_cost", "cortex-a53", folder))
    print(f"{'instructions a value':22}{'scalar':>8}{'NEON':>8}")
    for kernel, (scalar, neon) in counts.items():
        print(f"{kernel:22}{scalar:8.1f}{neon:8.1f}")
