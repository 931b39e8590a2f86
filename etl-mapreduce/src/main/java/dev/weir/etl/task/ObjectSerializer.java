package dev.weir.etl.task;

import dev.weir.api.io.FileSystems;
import dev.weir.etl.jar.PluginJar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Java serialisation of the objects that pass between a run's driver and its tasks. The only later reader is a run that resumes that run.
 */
public final class ObjectSerializer {
    private ObjectSerializer() {}

    public static byte[] toBytes(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new Packing(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    /** The jars of plugins that an object's classes come from. */
    public static Set<PluginJar> jarsOf(Object object) throws IOException {
        try (Packing out = new Packing(OutputStream.nullOutputStream())) {
            out.writeObject(object);
            return out.jars;
        }
    }

    public static <T> T fromBytes(byte[] bytes, Class<T> type, Configuration configuration) throws IOException {
        try (ObjectInputStream in = new Unpacking(configuration.getClassLoader(), bytes)) {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw (IOException) new java.io.InvalidClassException(
                            "A class of the plan is missing. Give a library's jar with -libjars: " + e.getMessage())
                    .initCause(e);
        }
    }

    /** Sets a property in base64, since a {@link Configuration} expands {@code ${...}} in text. */
    public static void set(Configuration configuration, String key, Object object) throws IOException {
        configuration.set(key, Base64.getEncoder().encodeToString(toBytes(object)));
    }

    public static <T> T get(Configuration configuration, String key, Class<T> type) throws IOException {
        return fromBytes(Base64.getDecoder().decode(configuration.getRaw(key)), type, configuration);
    }

    public static void write(Path file, Object object, Configuration configuration) throws IOException {
        try (OutputStream out = FileSystems.of(file, configuration).create(file)) {
            out.write(toBytes(object));
        }
    }

    public static <T> T read(Path file, Class<T> type, Configuration configuration) throws IOException {
        try (InputStream in = FileSystems.of(file, configuration).open(file)) {
            return fromBytes(in.readAllBytes(), type, configuration);
        }
    }

    /** Writes the hash of the plugin jar after each class that comes from one, and an empty string after any other class. */
    private static final class Packing extends ObjectOutputStream {
        final Set<PluginJar> jars = new LinkedHashSet<>();

        @Override
        protected void annotateClass(Class<?> type) throws IOException {
            if (type.getClassLoader() instanceof PluginJar jar) {
                jars.add(jar);
                writeUTF(jar.hash());
            } else {
                writeUTF("");
            }
        }

        Packing(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) throws IOException {
            return PackedRecord.replace(object);
        }
    }

    private static final class Unpacking extends ClassLoaderObjectInputStream {
        private final ClassLoader shared;

        Unpacking(ClassLoader shared, byte[] bytes) throws IOException {
            super(shared, new ByteArrayInputStream(bytes));
            this.shared = shared;
        }

        @Override
        protected Class<?> resolveClass(java.io.ObjectStreamClass type) throws IOException, ClassNotFoundException {
            String hash = readUTF();
            return hash.isEmpty()
                    ? super.resolveClass(type)
                    : Class.forName(type.getName(), false, PluginJar.find(hash, shared));
        }
    }
}
