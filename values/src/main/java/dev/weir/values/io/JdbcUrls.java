package dev.weir.values.io;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a password in a JDBC URL, which messages and the catalog would show. */
public final class JdbcUrls {
    private static final Pattern PASSWORD = Pattern.compile(
            "(?is)jdbc:.*?(?:[?&;:]\\w*(?:password|pwd)=([^&;]+)|(?://[^/@:]*:|:(?:thin|oci):[^/@]*/)([^/@]+)@)");

    private JdbcUrls() {}

    public static Optional<String> passwordIn(String text) {
        Matcher url = PASSWORD.matcher(text);
        return url.lookingAt() ? Optional.of(Objects.requireNonNullElse(url.group(1), url.group(2))) : Optional.empty();
    }
}
