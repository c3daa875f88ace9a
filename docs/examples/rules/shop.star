# Corrections for a small shop: an order takes stock, and goes from pending to paid to shipped.
version(1)

# The shop has no other writes than those that were recorded.
drop("route * /api/*: exists")

# A few recorded errors do not show when a write fails, so the handlers below say it all.
drop("route POST /api/*: guard/*")

# An order keeps its total when the price changes.
drop("table /api/orders: formula/total")

def error(status, text):
    return answer(status, {"error": text})

def only(body, *names):
    return {name: body[name] for name in names if name in (body or {})}

def create_product(call):
    sent = only(call.body, "name", "sku", "category", "price", "stock")
    if not sent.get("name"):
        return error(422, "name is required")
    if (sent.get("price") or 0) <= 0:
        return error(422, "price must be positive")
    if table("products").rows(sku = sent.get("sku")):
        return error(409, "sku taken")
    sent.setdefault("stock", 0)
    return call.learned(body = sent)

def change_product(call):
    return call.learned(body = only(call.body, "name", "category", "price", "stock"))

def create_customer(call):
    sent = only(call.body, "name", "email")
    if not sent.get("email"):
        return error(422, "email is required")
    sent["email"] = sent["email"].lower()
    if table("customers").rows(email = sent["email"]):
        return error(409, "email taken")
    return call.learned(body = sent)

def place_order(call):
    sent = only(call.body, "customer_id", "product_id", "quantity")
    product = table("products").get(sent.get("product_id"))
    if not table("customers").get(sent.get("customer_id")):
        return error(422, "unknown customer")
    if not product:
        return error(422, "unknown product")
    if product["stock"] < sent["quantity"]:
        return error(409, "out of stock")
    made = call.learned(body = sent)
    table("products").update(product, {"stock": product["stock"] - sent["quantity"]})
    made.body = table("orders").update(made.body, {"total": product["price"] * sent["quantity"]})
    return made

def move(before, after):
    def handler(call):
        order = table("orders").get(call.args[0])
        if not order:
            return error(404, "order %s not found" % call.args[0])
        if order["status"] != before:
            return error(409, "order is " + order["status"])
        product = table("products").get(order["product_id"])
        moved = table("orders").update(order, {"status": after})
        if after == "cancelled":
            table("products").update(product, {"stock": product["stock"] + order["quantity"]})
        return answer(200, moved)
    return handler

wrap("POST /api/products", create_product, grade = "confirmed")
wrap("PATCH /api/products/{id}", change_product, grade = "confirmed")
wrap("POST /api/customers", create_customer, grade = "confirmed")
wrap("POST /api/orders", place_order, grade = "confirmed")
wrap("POST /api/orders/{id}/pay", move("pending", "paid"), grade = "confirmed")
wrap("POST /api/orders/{id}/ship", move("paid", "shipped"), grade = "confirmed")
wrap("POST /api/orders/{id}/cancel", move("pending", "cancelled"), grade = "confirmed")

tool("POST /api/orders", name = "place_order", description = "Places an order, and takes its quantity from the product's stock.")
