package dev.weir.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.request.Refusal;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/** The users and their privileges. A token is a user's name and 192 random bits, and only its hash is kept. */
public record Users(Rows rows) {
    private static final String USER = "user";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    private static List<String> key(String name) {
        return List.of(USER, name);
    }

    /** Generates the random part of a token. */
    public static String newSecret() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    private static String newToken(String name) {
        return name + "." + newSecret();
    }

    private static NoSuchEntityException noSuch(String name) {
        return new NoSuchEntityException("There is no user \"" + name + "\".");
    }

    private static Caller caller(String name, Document row) {
        Map<String, Set<Privilege>> privileges = new TreeMap<>();
        row.<Map<String, List<String>>>get("privileges")
                .forEach((namespace, held) -> privileges.put(
                        namespace, held.stream().map(Privilege::parse).collect(Collectors.toCollection(TreeSet::new))));
        return new Caller(name, false, privileges);
    }

    /** Adds a user with no privileges, and gives the token. */
    public String add(String name) throws IOException {
        if (!NAME.matcher(name).matches() || name.equalsIgnoreCase(Caller.ADMINISTRATOR.name())) {
            throw new UserException(
                    "A user's name is 1 to 64 letters, digits, dots, hyphens and underscores, and not \"administrator\".");
        }
        String token = newToken(name);
        if (!rows.create(
                key(name),
                new Document().with("hash", DigestUtils.sha256Hex(token)).with("privileges", Map.of()))) {
            throw Refusal.conflict("There is a user \"" + name + "\" already.");
        }
        return token;
    }

    /** Returns a new token for the user, and revokes the old one. */
    public String renew(String name) throws IOException {
        String token = newToken(name);
        rows.update(
                key(name),
                row -> Optional.of(row.orElseThrow(() -> noSuch(name)).with("hash", DigestUtils.sha256Hex(token))));
        return token;
    }

    /** Replaces the user's privileges in a namespace. */
    public void grant(String name, String namespace, Set<Privilege> privileges) throws IOException {
        rows.update(key(name), row -> {
            Map<String, List<String>> held = row.orElseThrow(() -> noSuch(name)).get("privileges");
            held.put(
                    namespace,
                    privileges.stream().sorted().map(Privilege::toString).toList());
            held.values().removeIf(List::isEmpty);
            return row;
        });
    }

    public void delete(String name) throws IOException {
        if (rows.get(key(name)).isEmpty()) {
            throw noSuch(name);
        }
        rows.delete(List.of(key(name)));
    }

    public Optional<Caller> find(String name) throws IOException {
        return NAME.matcher(name).matches() ? rows.get(key(name)).map(row -> caller(name, row)) : Optional.empty();
    }

    public List<Caller> all() throws IOException {
        return rows.scan(List.of(USER)).stream()
                .map(row -> caller(row.key().get(1), row.value()))
                .toList();
    }

    /** Returns the user that a token belongs to, or empty if the token is not valid. */
    public Optional<Caller> holding(String token) throws IOException {
        String name = StringUtils.substringBeforeLast(token, ".");
        return !NAME.matcher(name).matches()
                ? Optional.empty()
                : rows.get(key(name))
                        .filter(row -> MessageDigest.isEqual(
                                row.text("hash").getBytes(UTF_8),
                                DigestUtils.sha256Hex(token).getBytes(UTF_8)))
                        .map(row -> caller(name, row));
    }
}
