package dev.weir.service.plugin;

import dev.weir.api.UserException;
import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.plugins.Plugins;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Loads jars of plugins, each with a class loader of its own. */
public final class Jars {
    /** The property that lists the plugin jars which are installed for this process. */
    public static final String INSTALLED = "weir.plugins.jars";

    private final Configuration configuration;
    private final Path home;
    private @Nullable Plugins installed;

    /** @param home where Weir keeps its own files */
    public Jars(Configuration configuration, Path home) {
        this.configuration = configuration;
        this.home = home;
    }

    /** The built-in stage types, and those of the installed jars. */
    public synchronized Plugins installed() {
        if (installed == null) {
            installed = loadInstalled();
        }
        return installed;
    }

    private Plugins loadInstalled() {
        Plugins plugins = Plugins.load(configuration.getClassLoader());
        Set<String> hashes = new HashSet<>();
        for (String uri : configuration.getStringCollection(INSTALLED)) {
            Path file = Path.of(URI.create(uri));
            try {
                byte[] bytes = Files.readAllBytes(file);
                String hash = PluginJar.hashOf(bytes);
                if (hashes.add(hash)) {
                    plugins = plugins.and(load(hash, () -> bytes, PluginJar.Artifact.of(file)));
                }
            } catch (IOException e) {
                throw new UserException("Cannot load " + file + ": " + e, e);
            }
        }
        return plugins;
    }

    Plugins load(String hash, PluginJar.Content content, PluginJar.Artifact artifact) throws IOException {
        return Plugins.load(
                PluginJar.load(hash, content, home.resolve("cache/plugins"), configuration.getClassLoader()), artifact);
    }
}
