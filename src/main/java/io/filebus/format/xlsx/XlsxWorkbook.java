package io.filebus.format.xlsx;

import static io.filebus.format.workbook.SheetReader.damaged;

import io.filebus.bus.RefusedException;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.archive.Zip;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.poi.ooxml.POIXMLException;
import org.apache.poi.openxml4j.exceptions.OpenXML4JException;
import org.apache.poi.openxml4j.exceptions.OpenXML4JRuntimeException;
import org.apache.poi.openxml4j.opc.OPCComplianceFlags;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.openxml4j.opc.PackageRelationship;
import org.apache.poi.openxml4j.opc.PackagingURIHelper;
import org.apache.poi.openxml4j.opc.TargetMode;
import org.jspecify.annotations.Nullable;

/** An open XLSX package, transitional or strict: its worksheets, and the parts that their cells refer to. */
public final class XlsxWorkbook implements Workbook {
    /** POI logs a stack trace for each fault that becomes a refusal here. The field keeps the setting from being collected. */
    private static final Logger POI_LOG = Logger.getLogger("org.apache.poi");

    static {
        POI_LOG.setLevel(Level.OFF);
    }

    private final Limits limits;
    private final List<Closeable> resources = new ArrayList<>();
    private final List<Sheet> sheets = new ArrayList<>();

    /** The workbook's parts by relationship id, and by the last word of the relationship's type. */
    private final Map<String, PackagePart> byId = new HashMap<>();

    private final Map<String, PackagePart> byKind = new HashMap<>();
    private final Set<String> withoutCells = new HashSet<>();
    private boolean from1904;
    private @Nullable Styles styles;
    private @Nullable SharedStrings strings;

    private XlsxWorkbook(Limits limits) {
        this.limits = limits;
    }

    public static XlsxWorkbook open(Source source, Limits limits) throws IOException {
        var workbook = new XlsxWorkbook(limits);
        try {
            workbook.load(source instanceof Source.Worksheet one ? one.workbook() : source);
            return workbook;
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    private void load(Source source) throws IOException {
        OtherSpreadsheets.refuseUnlessZip(source);
        Zip zip = Zip.of(source instanceof Source.Plain ? source.file() : copy(source), limits);
        OtherSpreadsheets.refuseUnlessXlsx(zip);
        PackagePart main;
        try {
            OPCPackage pack = OPCPackage.open(new ZipParts(zip), OPCComplianceFlags.disableAll());
            main = mainPart(pack);
            for (PackageRelationship link : main.getRelationships()) {
                String kind = link.getRelationshipType().replaceFirst(".*/", "");
                if (kind.matches("(?i)(chart|dialog|xl.*macro)sheet")) {
                    withoutCells.add(link.getId());
                }
                part(pack, link).ifPresent(part -> {
                    byKind.put(kind, part);
                    byId.put(link.getId(), part);
                });
            }
            // Some programs leave these two out of the relationships, and spreadsheets find them all the same.
            for (String kind : List.of("styles", "sharedStrings")) {
                pack.getPartsByName(Pattern.compile("(?i).*/" + kind + "\\.xml"))
                        .forEach(part -> byKind.putIfAbsent(kind, part));
            }
        } catch (OpenXML4JException | OpenXML4JRuntimeException | POIXMLException | IllegalArgumentException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
        try (XmlEvents xml = events(main)) {
            readSheets(xml);
        }
    }

    /** A zip's directory is at its end, so a workbook inside an archive must be on disk to be opened. */
    private Path copy(Source source) throws IOException {
        Path copy = Files.createTempFile(PathUtils.getTempDirectory(), "filebus", ".xlsx");
        resources.add(() -> Files.deleteIfExists(copy));
        try (InputStream in = source.open();
                var out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        return copy;
    }

    private static PackagePart mainPart(OPCPackage pack) {
        for (PackageRelationship link : pack.getRelationships()) {
            if (link.getRelationshipType().endsWith("/officeDocument")) {
                return part(pack, link).orElseThrow(() -> damaged("its main part is missing"));
            }
        }
        throw damaged("it names no main part");
    }

    private static Optional<PackagePart> part(OPCPackage pack, PackageRelationship link) {
        try {
            return link.getTargetMode() == TargetMode.EXTERNAL
                    ? Optional.empty()
                    : Optional.ofNullable(pack.getPart(PackagingURIHelper.createPartName(link.getTargetURI())));
        } catch (OpenXML4JException e) {
            return Optional.empty();
        }
    }

    private void readSheets(XmlEvents xml) throws IOException {
        if (!xml.nextElement() || !xml.name().equals("workbook")) {
            throw new RefusedException("The file is an office document but not a workbook. Ask for it as XLSX or CSV.");
        }
        while (xml.nextElement()) {
            if (xml.name().equals("sheets")) {
                while (xml.nextElement()) {
                    addSheet(xml);
                    xml.skip();
                }
            } else {
                String system = xml.name().equals("workbookPr") ? xml.attribute("date1904") : null;
                from1904 |= "1".equals(system) || "true".equalsIgnoreCase(system);
                xml.skip();
            }
        }
    }

    private void addSheet(XmlEvents xml) {
        String name = xml.attribute("name");
        String id = xml.attribute("id");
        String state = xml.attribute("state");
        if (name != null && id != null && !id.isEmpty() && !withoutCells.contains(id)) {
            sheets.add(new Sheet(Escapes.decode(name), state != null && !state.equals("visible"), id));
        }
    }

    /** Chart sheets have no cells and are not listed. */
    @Override
    public List<Sheet> sheets() {
        return List.copyOf(sheets);
    }

    @Override
    public RecordReader rows(Sheet sheet) throws IOException {
        return new XlsxReader(this, sheet, limits, null);
    }

    /** The sheet's XML, which is closed with the workbook at the latest. */
    XmlEvents cellsOf(Sheet sheet) throws IOException {
        PackagePart part = byId.get(sheet.id());
        if (part == null) {
            throw damaged("the cells of its sheet \"" + sheet.name() + "\" are missing");
        }
        return keep(events(part));
    }

    Styles styles() throws IOException {
        if (styles == null) {
            styles = readStyles();
        }
        return styles;
    }

    private Styles readStyles() throws IOException {
        var read = new Styles(from1904);
        PackagePart part = byKind.get("styles");
        if (part != null) {
            try (XmlEvents xml = events(part)) {
                read.read(xml);
            }
        }
        return read;
    }

    /** The shared strings, which are closed with the workbook. */
    SharedStrings strings() throws IOException {
        if (strings == null) {
            PackagePart part = byKind.get("sharedStrings");
            strings = keep(new SharedStrings(part == null ? null : keep(events(part)), limits));
        }
        return strings;
    }

    private <T extends Closeable> T keep(T resource) {
        resources.add(resource);
        return resource;
    }

    private XmlEvents events(PackagePart part) throws IOException {
        return new XmlEvents(
                part.getInputStream(),
                limits,
                "the workbook's part " + part.getPartName().getName());
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(resources.reversed().toArray(Closeable[]::new));
    }
}
