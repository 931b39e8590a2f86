package dev.weir.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * The REST API of Confluent's schema registry.
 *
 * @param login a user, a colon and a password, or empty text
 */
public record SchemaRegistry(String url, String login) implements Serializable {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int MOST_BYTES = 8 << 20;

    public SchemaRegistry {
        if (!url.matches("(?i)https?://[^@\\s]+")) {
            throw new UserException(
                    "needs an http or https URL as its registry, with no password in it. Put that in `registry-login`.");
        }
    }

    /** The newest schema of a subject. */
    org.apache.avro.Schema latest(String subject) throws IOException {
        return parse(get(versionOf(subject, "latest"))
                .orElseThrow(() -> UserException.lacking(
                        "finds no subject \"" + subject + "\" in the registry. Give the schema as `avro-schema`.")));
    }

    /** Returns the schema with this id, or empty if the registry has none. */
    Optional<org.apache.avro.Schema> find(int id) throws IOException {
        Optional<Map<?, ?>> answer = get("schemas/ids/" + id);
        return answer.isEmpty() ? Optional.empty() : Optional.of(parse(answer.get()));
    }

    private static String versionOf(Object subject, Object version) {
        return "subjects/" + URLEncoder.encode(subject.toString(), UTF_8).replace("+", "%20") + "/versions/" + version;
    }

    private org.apache.avro.Schema parse(Map<?, ?> answer) throws IOException {
        return parse(answer, new org.apache.avro.Schema.Parser(), new HashSet<>());
    }

    /** Parses the schema in a response. The schemas that it refers to are fetched and parsed first, so the parser knows their types. */
    private org.apache.avro.Schema parse(Map<?, ?> answer, org.apache.avro.Schema.Parser parser, Set<String> seen)
            throws IOException {
        Object kind = answer.get("schemaType");
        if (kind != null && !kind.toString().equals("AVRO")) {
            throw new UserException("finds a schema of the type " + kind + " in the registry, and reads only Avro.");
        }
        for (Object each : answer.get("references") instanceof List<?> references ? references : List.of()) {
            String path = each instanceof Map<?, ?> reference
                    ? versionOf(String.valueOf(reference.get("subject")), String.valueOf(reference.get("version")))
                    : "";
            if (seen.add(path)) {
                parse(get(path).orElseThrow(() -> new IOException("The schema registry lacks " + path)), parser, seen);
            }
        }
        try {
            return parser.parse(String.valueOf(answer.get("schema")));
        } catch (AvroRuntimeException e) {
            throw new UserException("cannot read a schema of the registry: " + e.getMessage(), e);
        }
    }

    /**
     * Fetches a schema's JSON, or returns empty if the registry does not have it. A 404 counts as "not found" only if it carries one of the
     * registry's own error codes, since a server that is not a registry may answer 404 too.
     */
    private Optional<Map<?, ?>> get(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(url.replaceFirst("/*$", "/") + path).toURL().openConnection();
        try {
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
            if (!login.isEmpty()) {
                connection.setRequestProperty(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
            }
            int status = connection.getResponseCode();
            Map<?, ?> answer = jsonIn(status < 400 ? connection.getInputStream() : connection.getErrorStream());
            if (status == 200 && answer.containsKey("schema")) {
                return Optional.of(answer);
            } else if (status == 404 && String.valueOf(answer.get("error_code")).matches("4040[123]")) {
                return Optional.empty();
            }
            throw new IOException(
                    "it answered " + status + (status == 401 || status == 403 ? ". Check `registry-login`" : ""));
        } catch (IOException e) {
            throw new IOException(
                    "Cannot get " + path + " from the schema registry at " + url + ": " + e.getMessage(), e);
        } finally {
            connection.disconnect();
        }
    }

    private static Map<?, ?> jsonIn(@Nullable InputStream body) throws IOException {
        try (InputStream in = requireNonNullElse(body, InputStream.nullInputStream())) {
            byte[] bytes = in.readNBytes(MOST_BYTES);
            return bytes.length > 0 && JsonValues.parse(new Text(bytes, 0, bytes.length)) instanceof Map<?, ?> members
                    ? members
                    : Map.of();
        } catch (BadRecordException notJson) {
            return Map.of();
        }
    }

    @Override
    public String toString() {
        return url;
    }
}
