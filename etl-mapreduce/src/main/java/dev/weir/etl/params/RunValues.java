package dev.weir.etl.params;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.Secrets;
import dev.weir.values.convert.Casts;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code ${run:...}}, {@code ${env:...}} and {@code ${secret:...}}.
 *
 * @param time the run's logical time, as it was given
 * @param configuration names the credential providers
 */
record RunValues(String time, ZoneId zone, Configuration configuration, Secrets secrets) {
    static boolean has(String name) {
        return name.matches("(?s)(run|env|secret):.*");
    }

    /** @throws UserException if there is no such value */
    Object get(String name) {
        String key = name.substring(name.indexOf(':') + 1);
        if (name.startsWith("run:")) {
            Instant at = (Instant) requireNonNull(Casts.ROUNDING.cast(Text.lenient(time), Type.TIMESTAMPTZ, zone));
            return RunTime.of(name, at, zone);
        }
        if (Confinement.of(configuration).isPresent()) {
            throw new UserException("${" + name + "} " + Confinement.RESERVED + ".");
        }
        String value = name.startsWith("env:") ? System.getenv(key) : credential(key);
        if (value == null) {
            throw UserException.lacking(
                    name.startsWith("env:")
                            ? "the environment has no variable " + key + "."
                            : "no credential provider has \"" + key
                                    + "\". They are listed in hadoop.security.credential.provider.path.");
        }
        secrets.add(name, value);
        return Text.lenient(value);
    }

    private @Nullable String credential(String alias) {
        try {
            char[] value =
                    Identity.OWN.<char @Nullable []>run(() -> configuration.getPasswordFromCredentialProviders(alias));
            return value == null ? null : new String(value);
        } catch (IOException e) {
            throw new UserException(
                    "cannot read the credential \"" + alias + "\": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }
}
