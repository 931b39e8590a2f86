package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.Location;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.text.Tree;
import dev.weir.values.Suggestions;
import dev.weir.values.io.JdbcUrls;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;

/**
 * The secrets that a pipeline file holds in plain text, where it should use references. A deploy refuses them, and the history leaves them
 * out.
 *
 * @param values passwords, keys, and the URLs of webhooks, since such a URL is often all that a caller needs
 * @param parameters the names of the parameters that a password or a webhook is taken from
 */
public record PlainSecrets(PipelineText text, List<Tree.Scalar> values, Set<String> parameters) {
    /** The name of the reference that replaces a secret which has been removed. */
    public static final String REMOVED = "secret:removed";

    private static final String PROPERTIES = "properties";

    /** Finds the plain secrets in a file. Returns empty if the file cannot be parsed, since it may then hold anything. */
    public static Optional<PlainSecrets> of(PipelineText text, Plugins plugins) throws IOException {
        return PipelineFile.readMapping("the pipeline", new Problems(text)).map(top -> {
            List<Tree.Scalar> secret = new ArrayList<>();

            for (String key : List.of("stages", "errors", "after")) {
                blocks(top, key).flatMap(stage -> inStage(stage, plugins)).forEach(secret::add);
            }
            blocks(top, "notify").flatMap(entry -> scalar(entry, "webhook")).forEach(secret::add);

            Stream.concat(
                            blocks(top, "settings").flatMap(settings -> blocks(settings, "hadoop")),
                            Stream.concat(blocks(top, "stages"), blocks(top, "errors"))
                                    .flatMap(stage -> blocks(stage, PROPERTIES)))
                    .flatMap(PlainSecrets::inProperties)
                    .forEach(secret::add);
            Set<String> parameters = new TreeSet<>();
            return new PlainSecrets(text, spelledOut(secret, top, parameters), parameters);
        });
    }

    /** Returns the secret values in a map of a library's own properties, such as Hadoop's. They are recognised by their keys. */
    private static Stream<Tree.Scalar> inProperties(Tree.Mapping properties) {
        ConfigRedactor hadoop = new ConfigRedactor(new Configuration(false));
        return properties.entries().keySet().stream()
                .flatMap(key -> scalar(properties, key)
                        .filter(value -> !hadoop.redact(key, "").isEmpty()
                                || key.matches("(?i).*(password|secret|keystore\\.key)")
                                || (key.endsWith("jaas.config")
                                        && value.text().matches("(?is).*(password|secret)\\s*=.*"))));
    }

    /** Returns the values of a stage's secret properties. They are found even if the stage's type or the property's name is misspelt. */
    private static Stream<Tree.Scalar> inStage(Tree.Mapping stage, Plugins plugins) {
        Set<String> names = new HashSet<>(plugins.secretProperties(
                scalar(stage, "type").map(Tree.Scalar::text).findFirst().orElse("")));
        names.add("password");
        return stage.entries().keySet().stream()
                .flatMap(name -> scalar(stage, name)
                        .filter(value -> Suggestions.nearest(name, names).isPresent() || isInUrl(value)));
    }

    private static Stream<Tree.Mapping> blocks(Tree.Mapping top, String key) {
        return top.items(key).stream().filter(Tree.Mapping.class::isInstance).map(Tree.Mapping.class::cast);
    }

    private static Stream<Tree.Scalar> scalar(Tree.Mapping block, String key) {
        return block.get(key).stream()
                .filter(tree -> tree instanceof Tree.Scalar && !tree.isNull())
                .map(Tree.Scalar.class::cast);
    }

    /**
     * Returns the scalars that hold a secret in plain text. Where a scalar refers to parameters, their names are added to
     * {@code parameters}, and their defaults are checked in the same way.
     */
    private static List<Tree.Scalar> spelledOut(List<Tree.Scalar> scalars, Tree.Mapping top, Set<String> parameters) {
        List<Tree.Scalar> plain = new ArrayList<>();
        for (Deque<Tree.Scalar> pending = new ArrayDeque<>(scalars); !pending.isEmpty(); ) {
            Tree.Scalar scalar = pending.remove();
            List<String> references = Parameters.references(scalar);
            if (references.isEmpty() || isInUrl(scalar)) {
                plain.add(scalar);
            }
            references.stream()
                    .filter(name -> !name.contains(":") && parameters.add(name))
                    .flatMap(name -> blocks(top, "params").flatMap(declared -> scalar(declared, name)))
                    .forEach(pending::add);
        }
        return plain;
    }

    static boolean isInUrl(Tree.Scalar scalar) {
        return JdbcUrls.passwordIn(scalar.text()).isPresent();
    }

    /** The values that a block gives to a record's secret properties. */
    static Stream<Tree.Scalar> in(Tree.Mapping block, Class<? extends Record> configuration) {
        return Stream.concat(
                blocks(block, PROPERTIES).flatMap(PlainSecrets::inProperties),
                PropertySpec.of(configuration).stream()
                        .filter(spec -> spec.annotation().secret())
                        .flatMap(spec -> scalar(block, spec.name())));
    }

    static void report(Tree.Scalar password, Problems problems) {
        problems.error(
                password.location(),
                "a password, a key or a webhook's URL is never stored. Write ${secret:NAME} or ${env:NAME} in its place, and keep it out of a JDBC URL and of `settings`.");
    }

    /** Reports each plain secret as an error. This is for a file that is to be stored as it is. */
    public void refuse(Problems problems) {
        values.forEach(value -> report(value, problems));
    }

    /** Returns the file with each plain secret replaced by a reference to {@link #REMOVED}. */
    public PipelineText removed() {
        Map<Integer, Integer> spans = new TreeMap<>(Comparator.reverseOrder());
        values.forEach(
                scalar -> spans.put(scalar.location().index(), scalar.location().length()));
        PipelineText rest = text;
        for (Map.Entry<Integer, Integer> span : spans.entrySet()) {
            rest = rest.replace(new Location(span.getKey(), "", span.getValue()), "${" + REMOVED + "}");
        }
        return rest;
    }

    /**
     * Adds the plain secrets to {@code secrets}, so that they are hidden from now on. It also adds the given values of the secret
     * parameters, and any password in a given JDBC URL.
     */
    public void hideIn(Secrets secrets, Map<String, String> given) {
        values.forEach(scalar ->
                secrets.add(REMOVED, JdbcUrls.passwordIn(scalar.text()).orElse(scalar.text())));
        parameters.stream()
                .filter(given::containsKey)
                .forEach(name -> secrets.add(REMOVED, requireNonNull(given.get(name))));
        given.values()
                .forEach(value -> JdbcUrls.passwordIn(value).ifPresent(password -> secrets.add(REMOVED, password)));
    }
}
