package dev.weir.expressions.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a URL. They are found by RFC 3986's delimiters alone, so a space or a bar in a log's URL does no harm. */
public enum UrlFunction implements ScalarFunction {
    URL_SCHEME(
            "text",
            Type.STRING,
            "A URL's scheme, such as `https`. Like the other parts, it is null if the URL has none."),
    URL_HOST("text", Type.STRING, "Its host, as it is written."),
    URL_PORT("text", Type.INT, "Its port."),
    URL_PATH("text", Type.STRING, "Its path, which may be empty."),
    URL_QUERY("text", Type.STRING, "What follows its `?`."),
    URL_FRAGMENT("text", Type.STRING, "What follows its `#`."),
    URL_PARAMETER("text, text", Type.STRING, "The first value of a parameter in its query, decoded."),
    URL_DECODE("text", Type.STRING, "With `%41` and `+` decoded, as in a form."),
    URL_ENCODE("text", Type.STRING, "Encoded as in a form.");

    private static final Pattern URL = Pattern.compile(
            "(?s)(?:(?<scheme>[A-Za-z][A-Za-z0-9+.-]*+):)?(?://(?:[^/?#]*@)?(?<host>\\[[^]/?#]*+]|[^:/?#]*+)(?::(?<port>[^/?#]*+))?)?(?<path>[^?#]*+)(?:\\?(?<query>[^#]*+))?(?:#(?<fragment>.*+))?");

    private final Signature signature;

    UrlFunction(String parameters, Type result, String doc) {
        signature = new Signature(parameters, result, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    @Override
    public @Nullable Object apply(Arguments given) {
        String text = given.string(0);
        return switch (this) {
            case URL_DECODE -> decode(text);
            case URL_ENCODE -> Text.of(URLEncoder.encode(text, UTF_8));
            case URL_PORT ->
                part(text, "port")
                        .filter(port -> !port.isEmpty())
                        .map(port -> (long) Integer.parseUnsignedInt(port))
                        .orElse(null);
            case URL_PARAMETER ->
                part(text, "query").stream()
                        .flatMap(query -> Stream.of(query.split("&")))
                        .map(pair -> pair.split("=", 2))
                        .filter(pair -> pair[0].equals(given.string(1))
                                || pair[0].equals(URLEncoder.encode(given.string(1), UTF_8)))
                        .findFirst()
                        .map(pair -> decode(pair.length > 1 ? pair[1] : ""))
                        .orElse(null);
            default ->
                part(text, name().substring("URL_".length()).toLowerCase(Locale.ROOT))
                        .map(Text::of)
                        .orElse(null);
        };
    }

    private static Optional<String> part(String url, String name) {
        Matcher parts = URL.matcher(url);
        return parts.matches() ? Optional.ofNullable(parts.group(name)) : Optional.empty();
    }

    private static Text decode(String encoded) {
        String decoded = URLDecoder.decode(encoded, UTF_8);
        if (decoded.indexOf('\uFFFD') >= 0
                && encoded.indexOf('\uFFFD') < 0
                && !encoded.toUpperCase(Locale.ROOT).contains("%EF%BF%BD")) {
            throw new IllegalArgumentException("its escapes are not UTF-8");
        }
        return Text.of(decoded);
    }
}
