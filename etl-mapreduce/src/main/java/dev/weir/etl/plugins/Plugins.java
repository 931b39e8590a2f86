package dev.weir.etl.plugins;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.plugin.FunctionPlugin;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.jar.PluginJar;
import java.io.File;
import java.io.IOException;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stage types that a pipeline can use, and the functions that plugins add. */
public final class Plugins {
    private final Map<String, Plugin<?>> byType = new TreeMap<>();
    private final Map<String, PluginJar.Artifact> artifacts = new HashMap<>();
    private final Map<String, FunctionPlugin> functions = new TreeMap<>();
    private final @Nullable Later later;
    private @Nullable Plugins whole;

    /** Supplies plugins that are slow to find, such as uploaded ones, and so are looked up only when needed. */
    public interface Later {
        Plugins get() throws IOException;
    }

    /**
     * @throws UserException if two plugins define the same stage type
     */
    public Plugins(Iterable<? extends Plugin<?>> plugins) {
        this.later = null;
        for (Plugin<?> plugin : plugins) {
            CodeSource source = plugin.getClass().getProtectionDomain().getCodeSource();
            add(
                    plugin,
                    PluginJar.Artifact.of(
                            source == null
                                    ? plugin.getClass().getPackageName()
                                    : new File(source.getLocation().getPath()).getName(),
                            plugin.getClass().getPackage().getImplementationVersion()));
        }
    }

    private Plugins(Plugins first, @Nullable Later later) {
        this.later = later;
        byType.putAll(first.byType);
        artifacts.putAll(first.artifacts);
        functions.putAll(first.functions);
    }

    private void add(Plugin<?> plugin, PluginJar.Artifact artifact) {
        String type = describe(plugin).type();
        if (byType.putIfAbsent(type, plugin) != null) {
            throw new UserException("Both " + artifacts.get(type) + " and " + artifact + " define the stage type "
                    + type + ". Remove one.");
        }
        artifacts.put(type, artifact);
    }

    private void add(FunctionPlugin function) {
        if (!function.name().matches("[a-z_][a-z0-9_]*")) {
            throw new UserException("The function \"" + function.name()
                    + "\" needs a name of lower-case letters, digits and underscores.");
        } else if (functions.putIfAbsent(function.name(), function) != null) {
            throw new UserException("Two jars define the function " + function.name() + ". Remove one.");
        }
    }

    /** Loads the plugins and the functions on a class loader's class path. */
    public static Plugins load(ClassLoader loader) {
        List<Plugin<?>> plugins = new ArrayList<>();
        ServiceLoader.load(Plugin.class, loader).forEach(plugins::add);
        Plugins found = new Plugins(plugins);
        ServiceLoader.load(FunctionPlugin.class, loader).forEach(found::add);
        return found;
    }

    /**
     * @throws UserException if the jar's plugins cannot be loaded, or are not declared correctly
     */
    public static Plugins load(PluginJar jar, PluginJar.Artifact artifact) {
        Plugins plugins = new Plugins(List.of());
        try {
            for (Plugin<?> plugin : ServiceLoader.load(Plugin.class, jar)) {
                PropertySpec.of(plugin.configuration());
                plugins.add(plugin, artifact);
            }
            ServiceLoader.load(FunctionPlugin.class, jar).forEach(plugins::add);
        } catch (ServiceConfigurationError | LinkageError | NullPointerException e) {
            throw new UserException("Cannot load the plugins of " + artifact + ": " + e.getMessage(), e);
        }
        return plugins;
    }

    /**
     * @throws UserException if both sets of plugins define the same stage type or function
     */
    public Plugins and(Plugins others) {
        Plugins both = new Plugins(this, later);
        others.byType.forEach((type, plugin) -> both.add(plugin, others.artifactOf(type)));
        others.functions.values().forEach(both::add);
        return both;
    }

    /**
     * Returns these plugins with a fallback, which is loaded only when a type or a function is not found here, or when all are listed. A
     * plugin of the fallback never replaces one of these.
     */
    public Plugins orElse(Later more) {
        return new Plugins(this, more);
    }

    public static Stage describe(Plugin<?> plugin) {
        return requireNonNull(
                plugin.configuration().getAnnotation(Stage.class), () -> plugin.configuration() + " needs @Stage");
    }

    private synchronized Plugins whole() {
        if (whole == null) {
            Plugins all = new Plugins(this, null);
            try {
                Plugins more = later == null ? all : later.get();
                more.byType.forEach(all.byType::putIfAbsent);
                more.artifacts.forEach(all.artifacts::putIfAbsent);
                more.functions.forEach(all.functions::putIfAbsent);
            } catch (IOException e) {
                throw UserException.lacking("Cannot look for uploaded plugins: " + e.getMessage(), e);
            }
            whole = all;
        }
        return whole;
    }

    public @Nullable Plugin<?> find(String type) {
        return (byType.containsKey(type) || type.isEmpty() ? this : whole()).byType.get(type);
    }

    public Optional<FunctionPlugin> function(String name) {
        return Optional.ofNullable((functions.containsKey(name) ? this : whole()).functions.get(name));
    }

    /** Returns all the functions that plugins add, in alphabetical order. */
    public List<FunctionPlugin> functions() {
        return List.copyOf(whole().functions.values());
    }

    /** Returns all the plugins by stage type, in alphabetical order. */
    public Map<String, Plugin<?>> all() {
        return Collections.unmodifiableMap(whole().byType);
    }

    /** Returns the jar that defines a stage type. The type must exist. */
    public PluginJar.Artifact artifactOf(String type) {
        return requireNonNull((byType.containsKey(type) ? this : whole()).artifacts.get(type));
    }

    /** Returns all the stage types in the jar that defines the given type, in alphabetical order. */
    public List<String> typesBeside(String type) {
        Plugins holder = byType.containsKey(type) ? this : whole();
        return holder.byType.keySet().stream()
                .filter(other -> holder.artifactOf(other).equals(artifactOf(type)))
                .toList();
    }

    /** The names of a stage type's secret properties or, if there is no such type, those of every type. */
    public Set<String> secretProperties(String type) {
        Plugin<?> known = find(type);
        return (known == null ? all().values().stream() : Stream.of(known))
                .flatMap(plugin -> PropertySpec.of(plugin.configuration()).stream())
                .filter(spec -> spec.annotation().secret())
                .map(PropertySpec::name)
                .collect(Collectors.toSet());
    }
}
