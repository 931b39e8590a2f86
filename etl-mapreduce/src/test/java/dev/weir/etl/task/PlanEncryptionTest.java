package dev.weir.etl.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanEncryptionTest {
    @ParameterizedTest
    @ValueSource(strings = {"local", "yarn"})
    void onlyATaskOnAClusterNeedsTheJobsCredentials(String framework) throws IOException {
        Configuration configuration = new Configuration(false);
        configuration.set("mapreduce.framework.name", framework);
        Credentials credentials = new Credentials();
        byte[] plan = "hunter2".getBytes(UTF_8);
        byte[] sealed = PlanEncryption.close(plan, configuration, credentials);
        assertThat(new String(sealed, UTF_8)).doesNotContain("hunter2");
        assertThat(PlanEncryption.close(plan, configuration, new Credentials())).isNotEqualTo(sealed);
        assertThat(PlanEncryption.open(
                        sealed, configuration, framework.equals("local") ? new Credentials() : credentials))
                .isEqualTo(plan);
    }
}
