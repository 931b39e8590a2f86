package dev.weir.service.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.access.RequiredAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardTest {
    @Test
    void aChangeThatBreaksOffIsInTheAuditTrail(@TempDir Path home) throws IOException {
        try (Service service = new Service(new Configuration(), home)) {
            Guard guard = service.guard();
            AuditedAction action = AuditedAction.in("default", RequiredAccess.WRITE, "PUT apps/late");

            assertThatThrownBy(() -> guard.perform(new Caller("root", true, Map.of()), action, () -> {
                        throw new IOException("the disk is full");
                    }))
                    .hasMessage("the disk is full");

            assertThat(guard.audit().list("default", "", "", 10))
                    .map(event -> event.get("action") + ": " + event.get("outcome"))
                    .containsExactly("PUT apps/late: failed");
        }
    }
}
