package dev.weir.service.access;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.value.Text;
import dev.weir.etl.security.Identity;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.store.Rows;
import dev.weir.values.Names;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** The namespaces. {@code default} always exists. */
public record Namespaces(Rows rows, Configuration configuration) {
    public static final String DEFAULT = "default";

    private static final String NAMESPACE = "namespace";
    private static final Duration RETENTION = Duration.ofDays(90);
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

    public Set<String> names() throws IOException {
        Set<String> names = new TreeSet<>(Set.of(DEFAULT));
        rows.scan(List.of(NAMESPACE)).forEach(row -> names.add(row.key().get(1)));
        return names;
    }

    private static Document fresh() {
        return new Document().with("folders", List.of()).with("retention", RETENTION.toMillis());
    }

    public Optional<Namespace> find(String name) throws IOException {
        return (NAME.matcher(name).matches() ? rows.get(List.of(NAMESPACE, name)) : Optional.<Document>empty())
                .or(() -> Optional.of(fresh()).filter(row -> name.equals(DEFAULT)))
                .map(row -> new Namespace(
                        name,
                        row.<List<String>>get("folders").stream()
                                .map(URI::create)
                                .toList(),
                        Duration.ofMillis(row.number("retention")),
                        row.text("runAs"),
                        row.has("params") ? row.get("params") : Map.of()));
    }

    public Namespace get(String name) throws IOException {
        return find(name)
                .orElseThrow(() -> new NoSuchEntityException(
                        "There is no namespace " + Values.describe(Text.lenient(name)) + "."));
    }

    /** Makes a namespace unless it exists, and changes the settings that are given. */
    public void put(
            String name,
            Optional<List<String>> folders,
            Optional<Duration> retention,
            Optional<String> runAs,
            Optional<Map<String, String>> params)
            throws IOException {
        if (!NAME.matcher(name).matches()) {
            throw new UserException("A namespace's name is 1 to 64 letters, digits, hyphens and underscores.");
        } else if (runAs.filter(user -> !user.isEmpty() && !user.matches(Identity.NAME))
                .isPresent()) {
            throw new UserException("That is no user's name.");
        }
        if (!params.orElse(Map.of()).keySet().stream().allMatch(key -> Names.isValid(key) && !key.contains(":"))) {
            throw new UserException("A parameter's name is " + Names.RULE + ", with no colon.");
        }
        List<String> whole = new ArrayList<>();
        for (String folder : folders.orElse(List.of())) {
            whole.add(FileSystems.qualify(folder, configuration).toUri().toASCIIString());
        }
        rows.update(List.of(NAMESPACE, name), present -> {
            Document row = present.orElseGet(Namespaces::fresh);
            folders.ifPresent(given -> row.with("folders", whole));
            runAs.ifPresent(user -> row.with("runAs", user));
            params.ifPresent(given -> row.with("params", given));
            retention.ifPresent(time -> row.with("retention", time.toMillis()));
            return Optional.of(row);
        });
    }
}
