package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.store.Store;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.IOUtils;
import org.xerial.snappy.OSInfo;
import picocli.CommandLine;

/** Prepares, once for each build, the files with which {@code bin/weir} starts faster. */
public final class LauncherFiles {
    private static final List<String> DEFAULTS = List.of("core-default.xml", "mapred-default.xml", "yarn-default.xml");
    /** The pipelines that the launcher runs, beside the example, to learn which classes to archive. */
    private static final List<String> TRAINING = List.of("write.yaml", "read.yaml", "table.yaml");

    private static final Pattern PROSE =
            Pattern.compile("(?s)<!--.*?-->|<description>.*?</description>|(?<=>)\\s+(?=<(?!/value))");

    private LauncherFiles() {}

    /** @param arguments the folder for the files */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        // Hadoop parses its defaults several times for each job, and most of their text only describes them.
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(folder.resolve("defaults.jar")))) {
            for (String name : DEFAULTS) {
                jar.putNextEntry(new ZipEntry(name));
                jar.write(withoutProse(name));
            }
            copyPicocli(jar);
        }
        for (String name : TRAINING) {
            Files.write(folder.resolve(name), IOUtils.resourceToByteArray("/dev/weir/cli/training/" + name));
        }
        Store.unpackSqlite(folder);
        unpackSnappy(folder);
    }

    /**
     * Copies picocli's classes into the small jar, since some are too old for the JVM to archive. The command's thread then need not wait
     * for {@code weir.jar} to be opened, which another thread does in the meantime.
     */
    private static void copyPicocli(ZipOutputStream jar) throws IOException {
        try (ZipFile source = new ZipFile(new File(URI.create(CommandLine.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString())))) {
            for (ZipEntry entry : Collections.list(source.entries())) {
                if (entry.getName().startsWith("picocli/") && !entry.isDirectory()) {
                    jar.putNextEntry(new ZipEntry(entry.getName()));
                    source.getInputStream(entry).transferTo(jar);
                }
            }
        }
    }

    /** Unpacks Snappy's native code once. The library would otherwise unpack it for each run. */
    private static void unpackSnappy(Path folder) throws IOException {
        String name = System.mapLibraryName("snappyjava");
        try (InputStream library = OSInfo.class.getResourceAsStream(
                "native/" + OSInfo.getNativeLibFolderPathForCurrentOS() + "/" + name)) {
            if (library != null) {
                Files.write(folder.resolve(name), library.readAllBytes());
            }
        }
    }

    /** Returns one of Hadoop's files of defaults without its comments and descriptions. The properties are unchanged. */
    public static byte[] withoutProse(String name) throws IOException {
        return PROSE.matcher(IOUtils.resourceToString("/" + name, UTF_8))
                .replaceAll("")
                .getBytes(UTF_8);
    }
}
