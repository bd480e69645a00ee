import { execFileSync } from "node:child_process";

/** Chromium from $CHROMIUM or the PATH, drawing without a GPU. */
export function launchOptions() {
    const onPath = () =>
        execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    return {
        executablePath: process.env.CHROMIUM ?? onPath(),
        args: [
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-gpu-compositing",
        ],
    };
}
