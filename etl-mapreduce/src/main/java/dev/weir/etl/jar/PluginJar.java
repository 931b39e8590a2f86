package dev.weir.etl.jar;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.plugin.FunctionPlugin;
import dev.weir.api.plugin.Plugin;
import dev.weir.values.Names;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * The class loader of one plugin jar. The jar's classes take precedence over Weir's and Hadoop's copies, except for the packages that the
 * plugin API shares with plugins.
 */
public final class PluginJar extends ApplicationClassLoader {
    private static final List<String> SERVICES = List.of(
            "META-INF/services/" + Plugin.class.getName(), "META-INF/services/" + FunctionPlugin.class.getName());
    private static final String SHARED =
            "dev.weir.,org.slf4j.,com.fasterxml.jackson.annotation.,com.fasterxml.jackson.core.,"
                    + "com.fasterxml.jackson.databind.,-org.apache.hadoop.hive.," + SYSTEM_CLASSES_DEFAULT;

    /**
     * The loaded jars, keyed by the hash of their bytes so that an entry never goes stale. A task deserialises its plan and its split
     * separately, and both must get their classes from the same loader.
     */
    private static final Map<String, PluginJar> LOADED = new ConcurrentHashMap<>();

    private final String hash;
    private final Path file;

    /** The name and the version under which the catalog lists a jar. */
    public record Artifact(String name, String version) {
        /** Takes the name from the file's name. The version comes from the manifest or, if that has none, from the file's name. */
        public static Artifact of(String file, @Nullable String inManifest) {
            String[] named = file.replaceFirst("\\.jar$", "").split("-(?=[0-9])", 2);
            return new Artifact(
                    Names.fit(named[0]),
                    Names.fit(Objects.requireNonNullElse(inManifest, named.length > 1 ? named[1] : "unversioned")));
        }

        /**
         * @throws UserException if the file cannot be read as a jar
         */
        public static Artifact of(Path jar) {
            try (JarFile open = new JarFile(jar.toFile())) {
                Manifest manifest = open.getManifest();
                return of(
                        jar.getFileName().toString(),
                        manifest == null
                                ? null
                                : manifest.getMainAttributes().getValue(Attributes.Name.IMPLEMENTATION_VERSION));
            } catch (IOException e) {
                throw notAJar(jar, e);
            }
        }

        @Override
        public String toString() {
            return name + " " + version;
        }
    }

    private PluginJar(String hash, Path file, ClassLoader parent) throws IOException {
        super(new URL[] {file.toUri().toURL()}, parent, List.of(SHARED.split(",\\s*")));
        this.hash = hash;
        this.file = file;
    }

    private static UserException notAJar(Path jar, IOException fault) {
        return new UserException("Cannot read " + jar + " as a jar: " + fault, fault);
    }

    /**
     * @throws UserException if the file cannot be read as a jar
     */
    public static boolean holdsPlugins(Path jar) {
        try (JarFile open = new JarFile(jar.toFile())) {
            return SERVICES.stream().anyMatch(list -> open.getEntry(list) != null);
        } catch (IOException e) {
            throw notAJar(jar, e);
        }
    }

    public static String hashOf(byte[] jar) {
        return DigestUtils.sha256Hex(jar);
    }

    /** Gives a jar's bytes. */
    public interface Content {
        byte[] read() throws IOException;
    }

    /** Loads a copy in a folder of Weir's own, so that no later build changes the jar under a run. */
    public static PluginJar load(String hash, Content content, Path copies, ClassLoader parent) throws IOException {
        PluginJar known = LOADED.get(hash);
        Path copy = known == null ? copies.resolve(fileName(hash)) : known.file;
        if (!Files.exists(copy)) {
            Path draft = Files.createTempFile(Files.createDirectories(copy.getParent()), "draft", "");
            try {
                Files.move(Files.write(draft, content.read()), copy, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return at(hash, copy, parent);
    }

    /**
     * Returns the loader of a jar for use in a task. If this process has not loaded the jar yet, it loads the copy that YARN has put in the
     * task's working directory.
     */
    public static PluginJar find(String hash, ClassLoader parent) throws IOException {
        return at(hash, Path.of(fileName(hash)).toAbsolutePath(), parent);
    }

    private static PluginJar at(String hash, Path file, ClassLoader parent) throws IOException {
        synchronized (LOADED) {
            if (!LOADED.containsKey(hash)) {
                LOADED.put(hash, new PluginJar(hash, file, parent));
            }
            return requireNonNull(LOADED.get(hash));
        }
    }

    /** The name does not end in {@code .jar}, since YARN would then put the file on the task's shared class path. */
    private static String fileName(String hash) {
        return hash + ".plugin";
    }

    public String hash() {
        return hash;
    }

    public Path file() {
        return file;
    }

    /**
     * Lists the jar's own resources before the parent's, in the same order as classes are looked up. The parent's lists of plugins are left
     * out, so that this loader finds no other jar's plugins.
     */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> all = Collections.list(findResources(name));
        if (!SERVICES.contains(name) && (all.isEmpty() || !name.startsWith("META-INF/services/"))) {
            all.addAll(Collections.list(getParent().getResources(name)));
        }
        return Collections.enumeration(all);
    }
}
