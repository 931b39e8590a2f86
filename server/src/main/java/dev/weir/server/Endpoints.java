package dev.weir.server;

import dev.weir.service.Service;
import java.util.List;
import java.util.stream.Stream;

/** Gives each group of routes the operations that it calls. */
final class Endpoints {
    private Endpoints() {}

    static List<Endpoint> of(Service service) {
        return Stream.of(
                        new NamespaceRoutes(service.namespaces()).routes(),
                        new UserRoutes(service.users()).routes(),
                        new ConnectionRoutes(service.connections()).routes(),
                        new PreviewRoutes(service.previews()).routes(),
                        new PortRoutes(service.previews()).routes(),
                        new EditorRoutes(service.editor()).routes(),
                        new DraftRoutes(service.drafts()).routes(),
                        new CaseRoutes(service.cases()).routes(),
                        new ArtifactRoutes(service.artifacts()).routes(),
                        new SearchRoutes(service.metadata()).routes(),
                        new EntityRoutes(service.entities()).routes(),
                        new MetadataRoutes(service.metadata()).routes(),
                        new AppRoutes(service.apps(), service.transfers()).routes(),
                        new VersionRoutes(service.versions()).routes(),
                        new InstanceRoutes(service.instances()).routes(),
                        new ScheduleRoutes(service.schedules()).routes(),
                        new RunRoutes(service.runs(), service.history()).routes(),
                        new BackfillRoutes(service.backfills()).routes(),
                        new DashboardRoutes(service.dashboards()).routes())
                .flatMap(List::stream)
                .toList();
    }
}
