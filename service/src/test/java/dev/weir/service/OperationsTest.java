package dev.weir.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.metadata.entity.EntityId;
import dev.weir.preview.store.PreviewId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Precondition;
import dev.weir.service.operations.Page;
import dev.weir.service.request.Refusal;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operations guard themselves, so an adapter that forgets a check lets nobody in. */
class OperationsTest {
    private static final Caller STRANGER = new Caller("stranger", false, Map.of());
    private static final EntityId APP = EntityId.app("default", "orders");
    private static final Map<Class<?>, Object> EXAMPLES = Map.ofEntries(
            Map.entry(Caller.class, STRANGER),
            Map.entry(String.class, "default"),
            Map.entry(EntityId.class, APP),
            Map.entry(PreviewId.class, PreviewId.random("default")),
            Map.entry(int.class, 1),
            Map.entry(long.class, 1L),
            Map.entry(boolean.class, false),
            Map.entry(Optional.class, Optional.empty()),
            Map.entry(List.class, List.of()),
            Map.entry(Collection.class, List.of()),
            Map.entry(Set.class, Set.of()),
            Map.entry(Map.class, Map.of()));

    @TempDir
    Path home;

    /** It is null where no value is at hand, which does no harm to an operation that refuses first. */
    private static Object example(Class<?> type) {
        if (EXAMPLES.containsKey(type) || !type.isRecord()) {
            return type.isEnum() ? type.getEnumConstants()[0] : EXAMPLES.get(type);
        }
        Class<?>[] parts = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            return type.getConstructor(parts).newInstance(examples(parts));
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private static Object[] examples(Class<?>[] types) {
        return Stream.of(types).map(OperationsTest::example).toArray();
    }

    @Test
    void everyOperationRefusesACallerWithNoPrivileges() throws Exception {
        List<String> open = new ArrayList<>();
        int refused = 0;
        try (Service service = new Service(new Configuration(), home)) {
            for (Method group : Service.class.getMethods()) {
                if (!group.getReturnType().getSimpleName().endsWith("Operations")) {
                    continue;
                }
                for (Method operation : group.getReturnType().getMethods()) {
                    if (!List.of(operation.getParameterTypes()).contains(Caller.class)) {
                        continue;
                    }
                    try {
                        operation.invoke(group.invoke(service), examples(operation.getParameterTypes()));
                        open.add(group.getName() + "." + operation.getName());
                    } catch (InvocationTargetException e) {
                        assertThat(e.getCause())
                                .as("%s", operation)
                                .isInstanceOfSatisfying(
                                        Refusal.class,
                                        refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.FORBIDDEN));
                        refused++;
                    }
                }
            }
            assertThat(service.namespaces().list(STRANGER)).isEmpty();
        }
        assertThat(open).containsExactly("namespaces.list");
        assertThat(refused).isGreaterThan(90);
    }

    @Test
    void aChangeAndARefusalAreBothInTheAuditTrail() throws IOException {
        try (Service service = new Service(new Configuration(), home)) {
            service.users().add(Caller.ADMINISTRATOR, "ann");
            service.users().grant(Caller.ADMINISTRATOR, "default", "ann", List.of(Privilege.READ));
            assertThatThrownBy(() -> service.apps().delete(STRANGER, APP, Precondition.NONE))
                    .isInstanceOf(Refusal.class);

            assertThat(service.namespaces().auditOfNamespace(Caller.ADMINISTRATOR, "default", Page.first(10)))
                    .map(event -> event.get("user") + ", " + event.get("action") + ", " + event.get("outcome"))
                    .containsExactly(
                            "stranger, DELETE apps/orders, refused", "administrator, PUT privileges/ann, [read]");
        }
    }
}
