package dev.weir.cli;

import dev.weir.etl.jar.PluginJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The jars of {@code -libjars} and of the plugins folder. Those with plugins get class loaders of their own, and the rest, such as JDBC drivers, share one. */
record LibraryJars(List<Path> plugins, List<String> shared) {
    /** @param given the values of {@code -libjars} */
    static LibraryJars of(List<String> given, Path folder) throws IOException {
        LibraryJars jars = new LibraryJars(new ArrayList<>(), new ArrayList<>());
        for (Path jar : in(folder)) {
            jars.add(jar);
        }
        for (String entry :
                given.stream().flatMap(each -> Stream.of(each.split(","))).toList()) {
            String local = entry.replaceFirst("^file:(//)?", "");
            if (local.endsWith("/*") && Files.isDirectory(Path.of(local.substring(0, local.length() - 1)))) {
                in(Path.of(local.substring(0, local.length() - 1))).forEach(jars::add);
            } else if (Files.isRegularFile(Path.of(local))) {
                jars.add(Path.of(local));
            } else {
                jars.shared.add(entry);
            }
        }
        return jars;
    }

    private static List<Path> in(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().matches("[^.].*\\.jar"))
                    .sorted()
                    .toList();
        }
    }

    private void add(Path jar) {
        if (PluginJar.holdsPlugins(jar)) {
            plugins.add(jar.toAbsolutePath());
        } else {
            shared.add(spelled(jar));
        }
    }

    /** Returns a jar's URI, escaped so that it can be an entry of a comma-separated Hadoop property. */
    static String spelled(Path jar) {
        return jar.toAbsolutePath().toUri().toASCIIString().replace(",", "%2C").replace("$", "%24");
    }
}
