package dev.weir.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Puts Hadoop's defaults, without their prose, ahead of its jars, as {@code bin/weir} does. Parsing them is otherwise nearly half of a test's run. */
public final class SlimDefaults {
    private SlimDefaults() {}

    public static void main(String[] folders) throws IOException {
        for (String folder : folders) {
            for (String part : List.of("core", "hdfs", "mapred", "yarn", "hbase")) {
                if (SlimDefaults.class.getResource("/" + part + "-default.xml") == null) {
                    continue;
                }
                Files.write(
                        Files.createDirectories(Path.of(folder)).resolve(part + "-default.xml"),
                        LauncherFiles.withoutProse(part + "-default.xml"));
            }
        }
    }
}
