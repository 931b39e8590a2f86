package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.READ_AND_EXECUTE;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.service.access.Caller;
import dev.weir.service.dashboards.Chart;
import dev.weir.service.dashboards.ChartAnswer;
import dev.weir.service.dashboards.ChartQueries;
import dev.weir.service.dashboards.ChartQuery;
import dev.weir.service.dashboards.Dashboard;
import dev.weir.service.dashboards.Dashboards;
import dev.weir.service.dashboards.DateRange;
import java.io.IOException;
import java.util.List;

/** The operations on dashboards, and the queries of their charts. {@link Dashboards} describes each {@code etag}. */
public record DashboardOperations(Guard guard, Dashboards dashboards, ChartQueries charts) {
    /** @param confined whether to hold the query to a user's bounds even if the administrator asks */
    public record ChartRequest(String namespace, Chart chart, DateRange range, boolean confined) {}

    public List<Dashboards.Saved> list(Caller caller, String namespace, Page page) throws IOException {
        guard.require(caller, READ, namespace);
        return dashboards.list(namespace, page.cursor(), page.limit());
    }

    public Dashboards.Saved get(Caller caller, String namespace, String name) throws IOException {
        guard.require(caller, READ, namespace);
        return dashboards.get(namespace, name);
    }

    public Dashboards.Saved put(Caller caller, String namespace, String name, Dashboard dashboard, String etag)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(namespace, WRITE, "PUT dashboards/" + name),
                () -> dashboards.put(namespace, name, dashboard, etag, caller.name()));
    }

    public void delete(Caller caller, String namespace, String name, String etag) throws IOException {
        guard.perform(
                caller,
                AuditedAction.in(namespace, WRITE, "DELETE dashboards/" + name),
                () -> dashboards.delete(namespace, name, etag));
    }

    /** See {@link ChartQueries#ask}. */
    public ChartAnswer query(Caller caller, ChartRequest request, String known, String ticket) throws IOException {
        guard.require(caller, READ_AND_EXECUTE, request.namespace());
        boolean trusted = caller.isTrusted(request.confined());
        return charts.ask(
                new ChartQuery(request.namespace(), caller.name(), trusted, request.chart(), request.range()),
                known,
                ticket);
    }
}
