package io.filebus.web;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.format.BlockWriter;
import io.filebus.home.Node;
import io.filebus.layout.FormatType;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.NotFoundException;
import io.filebus.project.Documents;
import io.filebus.read.Writing;
import io.filebus.service.Projects;
import io.filebus.service.RejectView;
import io.filebus.service.Rejects;
import io.filebus.service.Rows;
import io.filebus.store.BlockStore;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** {@code /download/rows}, {@code /download/rejects} and {@code /download/project}. */
@WebServlet("/download/*")
public class Downloads extends HttpServlet {
    private static final long serialVersionUID = 1;

    private static final List<BusColumn> REJECT = List.of(
            new BusColumn("file", ColumnType.STRING),
            new BusColumn("line", ColumnType.INTEGER),
            new BusColumn("column", ColumnType.STRING),
            new BusColumn("raw", ColumnType.STRING),
            new BusColumn("reason", ColumnType.STRING),
            new BusColumn("row", ColumnType.STRING));

    @Inject
    private transient Node node;

    @Inject
    private Rows rows;

    @Inject
    private Rejects rejects;

    @Inject
    private Projects projects;

    /** A download is written whole before it is sent, so that a fault is a page that explains it and never half a file. */
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Path draft = Files.createTempFile(node.home().scratch(), "download", "");
        try {
            String name;
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                name = write(request, CloseShieldOutputStream.wrap(out));
            } catch (IOException | RuntimeException e) {
                Fault fault = Fault.of(e);
                request.setAttribute(ErrorPage.MESSAGE, fault.message());
                response.sendError(fault.status(), "");
                return;
            }
            response.setContentType("application/octet-stream");
            response.setContentLengthLong(Files.size(draft));
            response.setHeader(
                    "Content-Disposition",
                    "attachment; filename*=UTF-8''" + URLEncoder.encode(name, StandardCharsets.UTF_8));
            Files.copy(draft, response.getOutputStream());
        } finally {
            Files.delete(draft);
        }
    }

    /** Returns the name to save it under. */
    private String write(HttpServletRequest request, OutputStream out) throws IOException {
        String project = request.getParameter("project");
        Long run = id(request, "run");
        Long file = id(request, "file");
        String stem = run != null ? "run-" + run : file != null ? "file-" + file : project;
        String what = String.valueOf(request.getPathInfo());
        if (what.equals("/rows") && stem != null) {
            FormatType type = "xlsx".equals(request.getParameter("format")) ? FormatType.XLSX : FormatType.CSV;
            writeRows(new BlockStore.Scope(project, run, file, request.getParameter("output")), type, out);
            return stem + "-rows." + type.word();
        }
        if (what.equals("/rejects") && run != null) {
            writeRejects(run, out);
            return stem + "-rejects.csv";
        }
        if (what.equals("/project") && project != null) {
            out.write((Documents.pretty(Documents.tree(projects.get(project).document())) + "\n")
                    .getBytes(StandardCharsets.UTF_8));
            return project + ".json";
        }
        throw new NotFoundException("such", "download");
    }

    private static @Nullable Long id(HttpServletRequest request, String name) {
        String text = request.getParameter(name);
        return text == null ? null : NumberUtils.toLong(text, -1);
    }

    private void writeRows(BlockStore.Scope scope, FormatType type, OutputStream out) throws IOException {
        List<BlockStore.Entry> blocks = rows.blocks(scope);
        if (blocks.isEmpty()) {
            throw new ConflictException("There are no rows to export.");
        }
        List<BusColumn> columns = new ArrayList<>();
        rows.read(blocks, 0, 1, first -> columns.addAll(first.block().columns()));
        Writing writing = Writing.of(type, columns);
        try (BlockWriter writer = writing.open(out)) {
            rows.read(blocks, 0, Long.MAX_VALUE, slice -> {
                if (!slice.block().columns().equals(columns)) {
                    throw new ConflictException("The columns change in run " + slice.run()
                            + ", so these rows do not fit in one table. Export them by run or by file.");
                }
                checkFit(writing, slice.block());
                writer.write(slice.block());
            });
        }
    }

    private static void checkFit(Writing writing, Block block) {
        for (int column = 0; column < block.columns().size(); column++) {
            for (int row = 0; row < block.size(); row++) {
                String misfit = writing.misfit(block, column, row);
                if (misfit != null) {
                    throw new ConflictException(
                            "The column " + block.columns().get(column).name() + " on line " + block.line(row) + " of "
                                    + block.file() + " cannot be exported in this format: " + misfit);
                }
            }
        }
    }

    private void writeRejects(long run, OutputStream out) throws IOException {
        try (BlockWriter writer = Writing.of(FormatType.CSV, REJECT).open(out)) {
            for (RejectView each : rejects.ofRun(run)) {
                List<?> values = Arrays.asList(
                        each.file(),
                        each.line(),
                        each.column(),
                        each.raw(),
                        each.reason(),
                        Documents.writePlain(each.row()));
                writer.write(Block.of(REJECT, "", 1, List.of(values)));
            }
        }
    }
}
