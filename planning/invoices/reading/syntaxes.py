"""Where each syntax of e-invoice keeps its fields, and what its codes for units mean."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Syntax:
    """Each field is one or more paths, parted by spaces, with the best first."""

    number: str
    type: str
    date: str
    due: str
    currency: str
    supplier: str
    references: str
    net: str
    total: str

    lines: str
    line_role: str
    name: str
    code: str
    quantity: str
    packs: str
    price: str
    price_per: str
    amount: str
    line_rate: str

    adjustments: str
    is_charge: str
    reason: str
    adjustment_amount: str
    adjustment_rate: str

    taxes: str
    tax_rate: str
    tax_amount: str
    tax_net: str


_UBL = Syntax(
    number="ID",
    type="InvoiceTypeCode CreditNoteTypeCode",
    date="IssueDate",
    due="DueDate PaymentMeans/PaymentDueDate",
    currency="DocumentCurrencyCode",
    supplier="AccountingSupplierParty/*/PartyLegalEntity/RegistrationName AccountingSupplierParty/*/PartyName/Name",
    references="OrderReference/ID DespatchDocumentReference/ID BillingReference/InvoiceDocumentReference/ID",
    net="LegalMonetaryTotal/TaxExclusiveAmount",
    total="LegalMonetaryTotal/TaxInclusiveAmount LegalMonetaryTotal/PayableAmount",
    lines="InvoiceLine CreditNoteLine",
    line_role="",
    name="Item/Name Item/Description",
    code="Item/SellersItemIdentification/ID Item/StandardItemIdentification/ID",
    quantity="InvoicedQuantity CreditedQuantity",
    packs="",
    price="Price/PriceAmount",
    price_per="Price/BaseQuantity",
    amount="LineExtensionAmount",
    line_rate="Item/ClassifiedTaxCategory/Percent",
    adjustments="AllowanceCharge",
    is_charge="ChargeIndicator",
    reason="AllowanceChargeReason",
    adjustment_amount="Amount",
    adjustment_rate="TaxCategory/Percent",
    taxes="TaxTotal/TaxSubtotal",
    tax_rate="TaxCategory/Percent Percent",
    tax_amount="TaxAmount",
    tax_net="TaxableAmount",
)

# ZUGFeRD 1 differs from CII mostly in the names of the elements that group the fields, and * passes over those.
_CII = Syntax(
    number="ExchangedDocument/ID HeaderExchangedDocument/ID",
    type="*/TypeCode",
    date="*/IssueDateTime/DateTimeString */IssueDateTime",
    due="*/*/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    currency="*/*/InvoiceCurrencyCode",
    supplier="*/*/SellerTradeParty/Name",
    references=" ".join(
        f"*/*/{document}ReferencedDocument/{number}"
        for document in ("BuyerOrder", "DespatchAdvice", "DeliveryNote", "Invoice")
        for number in ("IssuerAssignedID", "ID")
    ),
    net="*/*/*/TaxBasisTotalAmount",
    total="*/*/*/GrandTotalAmount",
    lines="*/IncludedSupplyChainTradeLineItem",
    line_role="AssociatedDocumentLineDocument/LineStatusReasonCode",
    name="SpecifiedTradeProduct/Name SpecifiedTradeProduct/Description",
    code="SpecifiedTradeProduct/SellerAssignedID SpecifiedTradeProduct/GlobalID",
    quantity="*/BilledQuantity",
    packs="*/PackageQuantity",
    price="*/NetPriceProductTradePrice/ChargeAmount",
    price_per="*/NetPriceProductTradePrice/BasisQuantity",
    amount="*/*/LineTotalAmount",
    line_rate="*/ApplicableTradeTax/RateApplicablePercent */ApplicableTradeTax/ApplicablePercent",
    adjustments="*/*/SpecifiedTradeAllowanceCharge */*/SpecifiedLogisticsServiceCharge",
    is_charge="ChargeIndicator/Indicator ChargeIndicator",
    reason="Reason Description",
    adjustment_amount="ActualAmount AppliedAmount",
    adjustment_rate="*/RateApplicablePercent */ApplicablePercent",
    taxes="*/*/ApplicableTradeTax",
    tax_rate="RateApplicablePercent ApplicablePercent",
    tax_amount="CalculatedAmount",
    tax_net="BasisAmount",
)

SYNTAXES = {"Invoice": _UBL, "CreditNote": _UBL, "CrossIndustryInvoice": _CII, "CrossIndustryDocument": _CII}
"""By the name of the root."""

_CODES = {
    "each": "C62 H87 EA XPP NAR PCE NIU",
    "kg": "KGM",
    "g": "GRM",
    "lb": "LBR",
    "oz": "ONZ",
    "l": "LTR",
    "cl": "CLT",
    "ml": "MLT",
    "gal": "GLL",
    "dozen": "DZN",
    "case": "XCS CS XCT CT",
    "box": "XBX BX",
    "crate": "XCR CR",
    "bottle": "XBO BO",
    "bag": "XBG BG XSA SA",
    "pack": "XPK PK XPA PA",
    "can": "XCA CA XCX XTN",
    "tray": "XPU",
    "keg": "XKG",
    "bunch": "XBH",
    "hour": "HUR",
}
UNITS = {code: unit for unit, codes in _CODES.items() for code in codes.split()}
"""Codes of UN/ECE Recommendations 20 and 21."""
