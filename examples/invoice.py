"""Reconciles an invoice and pays it once, however often it is run or killed.

python examples/invoice.py          # stops, and waits for a person
hardwon task approve inv-104
python examples/invoice.py --crash  # dies between the payment and its receipt
hardwon resume                      # shows the task, and that its payment is in doubt
python examples/invoice.py          # asks the bank what happened, and finishes
"""

import json
import os
import sys
from decimal import Decimal
from pathlib import Path

import hardwon

BANK = Path("bank.jsonl")  # stands in for the outside service


def fetch_invoice() -> dict[str, object]:
    return {"number": 104, "lines": [Decimal("1200.00"), Decimal("49.50")]}


def send_payment(idempotency_key: str, amount: Decimal) -> dict[str, str]:
    receipt = {"key": idempotency_key, "amount": str(amount)}
    with BANK.open("a") as ledger:
        ledger.write(json.dumps(receipt) + "\n")
    if "--crash" in sys.argv:
        os._exit(9)
    return receipt


def find_payment(idempotency_key: str) -> dict[str, str] | None:
    receipts = map(json.loads, BANK.read_text().splitlines() if BANK.exists() else [])
    return next((receipt for receipt in receipts if receipt["key"] == idempotency_key), None)


def reconcile(task: hardwon.Task) -> None:
    if task.next_step == "fetch":
        task.keep("invoice", fetch_invoice())
        task.complete("fetch")
    if task.next_step == "match":
        task.fact("total", sum(task.result("invoice")["lines"]), source="the invoice's lines")
        task.complete("match")
    if task.next_step == "pay":
        total = task.facts["total"].value
        task.approval("payment", f"Pay {total} for invoice 104?")
        receipt = task.effect("pay", lambda key: send_payment(key, total), recover=find_payment)
        task.fact("paid", receipt["amount"], source="the bank's receipt")
        task.complete("pay")
    task.finish(f"Paid {task.facts['paid'].value}.")


def main() -> None:
    with hardwon.open(".") as memory:
        plan, criteria = ["fetch", "match", "pay"], ["The supplier is paid exactly once"]
        task = memory.tasks.start("Reconcile invoice 104", key="inv-104", plan=plan, criteria=criteria)
        try:
            reconcile(task)
        except hardwon.ApprovalPending as waiting:
            print(waiting)
            print(task.context(budget=300))  # what a model would be given to carry on
        except hardwon.ApprovalDenied as refusal:
            task.finish(refusal.cause, status="cancelled")
        print(task.status, task.outcome)


if __name__ == "__main__":
    main()
